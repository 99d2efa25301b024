"""Puts the release archive's launcher, jars and licences into the wheel.

It builds the archive with Maven, unless STUDY_ARCHIVE names a .zip that is already built.
"""

import os
import subprocess
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PARTS = ("bin", "config", "lib", "licenses", "schemas", "THIRD-PARTY.md")
SKIPPED = ("-Dmaven.test.skip=true", "-Dmaven.javadoc.skip=true", "-Dmaven.source.skip=true")


class ArchiveHook(BuildHookInterface):  # type: ignore[misc]  # the type checker runs without hatchling
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        name = f"study-{self.metadata.version}"
        self.unpacked = tempfile.TemporaryDirectory()
        with zipfile.ZipFile(os.environ.get("STUDY_ARCHIVE") or self.build_archive(name)) as archive:
            archive.extractall(self.unpacked.name)
        for part in PARTS:
            build_data["force_include"][str(Path(self.unpacked.name, name, part))] = f"study_evals/_home/{part}"

    def build_archive(self, name: str) -> Path:
        maven = ["sh", "mvnw", "-B", "--quiet", "-Dquick", "-Prelease", *SKIPPED, "-pl", "modules/cli", "-am"]
        subprocess.run([*maven, "package"], cwd=self.root, check=True)
        return Path(self.root, "modules/cli/target/quick", f"{name}.zip")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.unpacked.cleanup()
