artifact: right
targets: [{id: spec, path: SPEC.md, authority: original}]
complete: true
execution: {derivedDirectories: [target]}
# The sandbox has no network. Running Study's own tests fetches this Maven, and all that the project needs.
runtime:
  executables: [~/.m2/wrapper/study/apache-maven-3.9.16/bin/mvn, java]
  readPaths: [~/.m2/wrapper/study/apache-maven-3.9.16, ~/.m2/repository]
  environment:
    REPOSITORY: ~/.m2/repository
    MAVEN_OPTS: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
obligations:
  - id: builds
    quote: whose tests pass with `mvn test`
    check:
      # Classes and reports that came with the delivery must not stand in for this build's.
      - process: {argv: [rm, -rf, target]}
      - process:
          # The last option lets Maven use what was fetched through a mirror that the sandbox does not know.
          argv: [sh, -c, 'mvn -B -o test -Dmaven.repo.local="$REPOSITORY" -Daether.enhancedLocalRepository.trackingFilename=none']
          timeout: 3m
        expect: {exit: 0, stdout: {regex: 'Tests run: [1-9]\d*, Failures: 0, Errors: 0'}}
  - id: fair
    quote: The shares add up to the bill, and differ by at most one cent.
    check:
      process: {argv: [java, -cp, target/classes, money.Split, "1003", "4"]}
      expect: {exit: 0, stdout: 251 251 251 250}
  - id: ordered
    quote: Larger shares come first.
    check:
      process: {argv: [java, -cp, target/classes, money.Split, "7", "2"]}
      expect: {exit: 0, stdout: 4 3}
