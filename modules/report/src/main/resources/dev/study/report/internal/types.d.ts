// What the pages are given, by the report file or by the viewer.

interface Step { label: string; text: string; reference: string }
interface Ruling { criterion: string; verdict: string; detail: string; reason: string; references: string[] }
interface Card { trial: string; arm: string; outcome: string; outputs: Step[]; judgments: Ruling[]; steps: Step[] }
interface SideBySide { ordinal: number; repetition: number; id: string; inputs: Step[]; cards: Card[] }

interface Cell { counts: Record<string, number>; output: string }
interface Row { ordinal: number; id: string; input: string; tags: string[]; cells: Cell[] }
interface Rows { rows: Row[]; next: number }
interface Shape { arms: string[]; repetitions: number; graded: boolean; page: number }
interface Held { row: Row; repetitions: SideBySide[] }

/** Where a grid's rows come from. */
interface Source {
  rows(from: number, tag: string, text: string): Promise<Rows>;
  trials(scenario: number, repetition: number): Promise<SideBySide>;
  repetitions(scenario: number): number;
}

interface ItemScreen { position: number; total: number; labelled: number; item: string; parts: Step[]; verdict: string; reason: string; scale: [number, number] | null }
interface State { stage: string; finished: number; total: number }
type Query = Record<string, string>;

interface PageData {
  about?: Query;
  grid?: { shape: Shape; held?: Held[] };
  watch?: { route: string; stage: string };
  screen?: ItemScreen;
}
