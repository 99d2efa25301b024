package dev.study.process.internal.capture;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptImportFinderTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            a.py  | import os, helper as h                         | helper.py
            a.py  | def f():¶    from helper import (x,¶ y)        | helper.py
            a.py  | import os; import pkg.inner                    | pkg/__init__.py pkg/inner.py
            a.py  | from pkg import (¶ other,¶ inner as i)         | pkg/__init__.py pkg/inner.py
            a.py  | import lib.held                                | lib/held.py lib/near.py helper.py
            a     | #!/usr/bin/env python3¶import helper           | helper.py
            a.py  | import data  # ; import helper                 | ~~
            a.py  | x = QQQ¶import helper¶QQQ + ': import helper'  | ~~
            a.py  | from os import helper                          | ~~
            a.py  | import os, \\¶  helper                         | helper.py
            a.py  | importlib.import_module("helper")              | helper.py
            a.ts  | import { f } from "./typed.js"                 | typed.ts
            a.mjs | import x from "@scope/pad/x"                   | node_modules node_modules/@scope/pad
            a.sh  | import helper                                  | ~~
            a.sh  | exec python3 "$(dirname "$0")/helper.py"       | helper.py
            a     | #!/bin/sh¶node "$HERE"/helper.js               | helper.js
            a.sh  | cat $D/data/rows.csv¶# $D/helper.py            | ~~
            a.mjs | import { f } from "./helper.js"                | helper.js
            a.js  | const u = "http://x", h = require('./helper')  | helper.js
            a.mjs | await import("left/pad")                       | node_modules node_modules/left
            a.js  | require("util"); require("absent")             | ~~
            a.js  | /* import "./helper" */ `require("./helper")`  | ~~
            """)
    void onlyTheModulesThatAScriptWouldLoadAreFound(String name, String text, String found, @TempDir Path folder)
            throws IOException {
        for (String file : List.of(
                "helper.py",
                "helper.js",
                "typed.ts",
                "node_modules/@scope/pad/x.js",
                "pkg/__init__.py",
                "pkg/inner.py",
                "lib/near.py",
                "data/rows.csv",
                "node_modules/left/pad.js",
                "node_modules/util/index.js")) {
            Files.createDirectories(requireNonNull(folder.resolve(file).getParent()));
            Files.createFile(folder.resolve(file));
        }
        Files.writeString(folder.resolve("lib/held.py"), "from . import near\nimport helper, lib.held");
        Path script =
                Files.writeString(folder.resolve(name), text.replace('¶', '\n').replace("QQQ", "\"\"\""));

        assertThat(ScriptImportFinder.of(script).keySet().stream()
                        .map(module -> folder.relativize(module).toString())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(found);
    }
}
