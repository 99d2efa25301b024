package dev.study.core.internal.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.plugin.Extensions;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

class DatasetRowsTest {
    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>();

    private ArrayNode rows(String dataset) {
        var problems = new Problems();
        Node declared = DocumentReader.parse(dataset.getBytes(UTF_8), new DocumentOrigin("s.yaml", folder, problems));
        environment.put("XDG_CACHE_HOME", folder.resolve("cache").toString());
        ArrayNode rows = Json.array();
        DatasetRows.parse(declared, List.of(), Extensions.onClassPath(), environment)
                .ifPresent(found -> found.read(problems, Set.of("q"), (line, row) -> rows.add(row)));
        problems.throwIfAny(StudyException::config);
        return rows;
    }

    private void gives(String dataset, String json) {
        assertThat(Json.string(rows(dataset)).replace('"', '\'')).isEqualTo(json);
    }

    private void refused(String dataset, String... words) {
        assertThatThrownBy(() -> rows(dataset))
                .isInstanceOf(StudyException.class)
                .hasMessageContainingAll(words);
    }

    private void write(String name, String content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), content);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
    void aByteOrderMarkDecidesTheEncoding(String charset) throws IOException {
        Files.writeString(folder.resolve("d.txt"), "\uFEFFq\ta\r\né🦦\t1\r\n", Charset.forName(charset));

        gives("{file: d.txt, encoding: windows-1252}", "[{'q':'é🦦','a':'1'}]");
    }

    @Test
    void anyOtherEncodingIsNamed() throws IOException {
        Files.writeString(folder.resolve("d.csv"), "q\né€\n", Charset.forName("windows-1252"));

        gives("{file: d.csv, encoding: cp1252}", "[{'q':'é€'}]");
        refused("d.csv", "d.csv:2", "encoding: windows-1252");
        refused("{file: d.csv, encoding: ansi}", "\"ansi\" is unknown");
        refused("{file: d.csv, sheet: x}", "unknown key \"sheet\"");
    }

    @Test
    void pythonsNumbersAndNestedListsAreRead() throws IOException {
        write("d.json", "{\"x\": [{\"q\": 0}], \"a\": {\"b\": [{\"q\": NaN, \"r\": [-Infinity, 1.50]}]}}");

        gives("{file: d.json, rows: /a/b}", "[{'q':null,'r':['-Infinity',1.50]}]");
        refused("{file: d.json, rows: /a}", "no list at \"/a\"");
        refused("d.json", "rows: /examples");
    }

    @Test
    void aTsvFileWhoseQuotesAreTextKeepsThemAll() throws IOException {
        write("d.tsv", "q\ta\n\"Hi\"\t1\n\"Hamlet\" is by whom?\t2\n");

        gives("d.tsv", "[{'q':'\\'Hi\\'','a':'1'},{'q':'\\'Hamlet\\' is by whom?','a':'2'}]");
    }

    @Test
    void columnsNameATableWithNoHeader() throws IOException {
        write("d.csv", "1,5,2;x\n2;y\n");

        gives("{file: d.csv, columns: [Q, a]}", "[{'q':'1,5,2','a':'x'},{'q':'2','a':'y'}]");
        refused("{file: d.csv, columns: [q, a, b, c]}", "but columns names 4 columns");
    }

    @Test
    void aGlobOrAListJoinsFilesAndWhereSelectsRows() throws IOException {
        write("data/b.csv", "q,split\n3,Test\n");
        write("data/a.csv", "q,split\n1,test\n2,train\n");
        write("data/._a.csv", "not data");
        write("c.jsonl", "{\"q\": 4, \"split\": 7}");

        gives(
                "{file: [data/*.csv, c.jsonl], where: {split: [test, 7]}}",
                "[{'q':'1','split':'test','file':'a'},{'q':'3','split':'Test','file':'b'},"
                        + "{'q':4,'split':7,'file':'c'}]");
        refused("{file: c.jsonl, where: {spilt: 7}}", "no row matches", "did you mean \"split\"");
        refused("data/*.tsv", "no file matches");
        refused("[data/*.csv, data/a.csv]", "twice");
    }

    @Test
    void aKeyIsALetterAnIndexOrTheText() throws IOException {
        write("d.csv", "q,a,b,c,l,i,t\nx,Mars,Jupiter,,(b),2,Jupiter\n");
        for (String key : List.of("l", "i, base: 1", "t", "b")) {
            JsonNode row = rows("{file: d.csv, choices: {from: [a, b, c], key: " + key + "}}")
                    .get(0);

            assertThat(row.get("options").asString()).isEqualTo("A. Mars\nB. Jupiter");
            assertThat(row.get("letter").asString()).isEqualTo("B");
        }
        refused("{file: d.csv, choices: {from: [a, b], key: i, base: 0}}", "d.csv:2", "none of the row's 2 options");
    }

    @Test
    void aKeyThatCouldMeanTwoOptionsIsRefused() throws IOException {
        write("d.jsonl", "{\"o\": [\"B\", \"A\", \"1\"], \"k\": \"A\", \"n\": 1}");

        refused("{file: d.jsonl, choices: {from: o, key: k}}", "could mean option A or B");
        refused("{file: d.jsonl, choices: {from: o, key: n}}", "base: 0");
        assertThat(rows("{file: d.jsonl, choices: {from: o, key: k, as: text}}").findValuesAsString("letter"))
                .containsExactly("B");
    }

    @Test
    void aShuffleIsTheSameEachTimeAndMovesTheLetter() throws IOException {
        var table = new StringBuilder("q,a,b,c\n");
        for (int i = 0; i < 30; i++) {
            table.append(i).append(",right,wrong,worse\n");
        }
        write("d.csv", table.toString());
        String dataset = "{file: d.csv, choices: {from: [a, b, c], key: a, shuffle: true}}";

        assertThat(rows(dataset).findValuesAsString("letter")).contains("A", "B", "C");
        assertThat(rows(dataset))
                .isEqualTo(rows(dataset))
                .allSatisfy(row -> assertThat(row.get("options").asString())
                        .contains(row.get("letter").asString() + ". right"));
    }

    /** The files were written by pyarrow, with a row group for each row. */
    private byte[] parquet(String name) throws IOException {
        try (var in = getClass().getResourceAsStream(name + ".parquet")) {
            return Files.readAllBytes(Files.write(folder.resolve("d.parquet"), in.readAllBytes()));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "gzip", "zstd", "lz4"})
    void parquetKeepsItsTypes(String codec) throws IOException {
        parquet(codec);

        gives(
                "d.parquet",
                "[{'q':'é\\n\\'x\\'','n':18446744073709551615,'x':0.25,'ok':true,'tags':['a',null],'grid':[[1],[2,3]],"
                        + "'turns':[{'role':'user'}],'inner':{'list':[1]},'map':{'k':1},'day':'2024-02-20',"
                        + "'at':'2024-03-01T09:30:00.000','price':1.10,'raw':'/wA='},"
                        + "{'q':'b','n':null,'x':null,'ok':false,'tags':[],'grid':null,'turns':[],'inner':null,"
                        + "'map':{},'day':null,'at':null,'price':null,'raw':'text'}]");
    }

    @Test
    void aDamagedOrOversizedParquetFileIsRefused() throws IOException {
        parquet("large-row");
        refused("d.parquet", "d.parquet:1", "16 MiB");
        byte[] whole = parquet("gzip");
        Files.write(folder.resolve("d.parquet"), Arrays.copyOf(whole, whole.length / 2));
        refused("d.parquet", "damaged");
        Arrays.fill(whole, 20, 200, (byte) 7);
        Files.write(folder.resolve("d.parquet"), whole);
        refused("d.parquet", "damaged");
    }

    private void workbook(String rows) throws IOException {
        String types = "application/vnd.openxmlformats-officedocument.spreadsheetml.";
        Map<String, String> parts = Map.of(
                "[Content_Types].xml",
                "<Types><Override PartName='/xl/workbook.xml' ContentType='" + types + "sheet.main+xml'/>"
                        + "<Override PartName='/xl/styles.xml' ContentType='" + types + "styles+xml'/></Types>",
                "xl/workbook.xml",
                "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><sheets>"
                        + "<sheet name='Old' sheetId='1' state='hidden' r:id='a'/>"
                        + "<sheet name='Quiz' sheetId='2' r:id='b'/></sheets></workbook>",
                "xl/_rels/workbook.xml.rels",
                "<Relationships><Relationship Id='a' Target='worksheets/a.xml'/>"
                        + "<Relationship Id='b' Target='worksheets/b.xml'/></Relationships>",
                "xl/styles.xml",
                "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='0.0 &quot;days&quot;'/></numFmts><cellXfs>"
                        + "<xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='164'/></cellXfs></styleSheet>",
                "xl/worksheets/a.xml",
                "<worksheet><sheetData><row r='1'>" + cells("old") + "</row></sheetData></worksheet>",
                "xl/worksheets/b.xml",
                "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
        try (var zip = new ZipOutputStream(Files.newOutputStream(folder.resolve("d.xlsx")))) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        }
    }

    private static String cells(String... texts) {
        return String.join(
                "",
                Arrays.stream(texts)
                        .map(text -> "<c t='inlineStr'><is><t>" + text + "</t></is></c>")
                        .toList());
    }

    @Test
    void aSheetIsReadAsATable() throws IOException {
        workbook("<row r='1'>" + cells("Title") + "</row><row r='2'>" + cells("Q", "due", "n", "f", "e", "blank")
                + "</row><row r='4'>" + cells("a_x000D_b") + "<c s='1'><f>1</f><v>45342</v></c>"
                + "<c s='2'><v>1.1000000000000001</v></c><c><f>1+1</f></c><c t='e'><v>#N/A</v></c></row>");

        gives("d.xlsx", "[{'q':'a\\rb','due':'2024-02-20','n':'1.1','f':null,'e':null,'blank':''}]");
        gives("{file: d.xlsx, sheet: old, columns: [q]}", "[{'q':'old'}]");
        refused("{file: d.xlsx, sheet: Quis}", "did you mean \"Quiz\"");
    }

    @Test
    void aWorkbookPastALimitIsRefusedByThatName() throws IOException {
        workbook("<row r='1'>" + "<c/>".repeat(16_385) + "</row>");
        refused("d.xlsx", "16,384 columns");
        workbook("<row r='1'>" + cells("x".repeat(DocumentReader.MAX_BYTES + 1)) + "</row>");
        refused("d.xlsx", "16 MiB");

        // The unpacked size in the archive's first directory entry.
        ByteBuffer zip =
                ByteBuffer.wrap(Files.readAllBytes(folder.resolve("d.xlsx"))).order(ByteOrder.LITTLE_ENDIAN);
        Files.write(
                folder.resolve("d.xlsx"),
                zip.putInt(zip.getInt(zip.limit() - 6) + 24, Integer.MAX_VALUE).array());
        refused("d.xlsx", "1 GiB");
        write("d.xlsx", "q\n1\n");
        refused("d.xlsx", "damaged");
    }

    @Test
    void aFileIsFetchedOnceAndTheTokenGoesOnlyToTheHub() throws IOException {
        byte[] body = "q\n1\n".getBytes(UTF_8);
        List<String> asked = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        String host = "http://127.0.0.1:" + server.getAddress().getPort();
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getRawPath();
            asked.add(path + " " + exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.getResponseHeaders().add("Location", host + "/store");
            int status = path.contains("gated") ? 401 : path.startsWith("/hub") ? 302 : 200;
            exchange.sendResponseHeaders(status, body.length + (path.contains("cut") ? 1 : 0));
            try (var out = exchange.getResponseBody()) {
                out.write(body);
                out.flush();
            }
        });
        server.start();
        environment.putAll(Map.of("HF_ENDPOINT", host + "/hub/", "HF_TOKEN", "t"));
        try {
            String file = "hf://datasets/o/n@refs/convert/parquet/a b/d.csv";
            gives(file, "[{'q':'1'}]");
            gives(file, "[{'q':'1'}]");
            gives("{file: '" + host + "/mirror.csv', sha256: " + Sha256.of(body) + "}", "[{'q':'1'}]");
            assertThat(asked)
                    .containsExactly(
                            "/hub/datasets/o/n/resolve/refs%2Fconvert%2Fparquet/a%20b/d.csv Bearer t", "/store null");

            Files.writeString(folder.resolve("cache/study/datasets/" + Sha256.of(body)), "q\n2\n");
            gives(file, "[{'q':'1'}]");
            refused("{file: '" + file + "', sha256: " + "a".repeat(64) + "}", "has the sha256 " + Sha256.of(body));
            refused("hf://datasets/o/gated/d.csv", "401", "HF_TOKEN");
            refused(host + "/cut.csv", "cannot fetch");
            refused("ftp://127.0.0.1/d.csv", "https");
        } finally {
            server.stop(0);
        }
    }
}
