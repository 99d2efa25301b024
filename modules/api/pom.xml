<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.study</groupId>
    <artifactId>study</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>study-api</artifactId>
  <description>The front door that the command and embedding programs share.</description>

  <dependencies>
    <dependency>
      <groupId>dev.study</groupId>
      <artifactId>study-cluster</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.study</groupId>
      <artifactId>study-drivers</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.study</groupId>
      <artifactId>study-grading</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.study</groupId>
      <artifactId>study-evaluator</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.study</groupId>
      <artifactId>study-report</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.study</groupId>
      <artifactId>study-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
