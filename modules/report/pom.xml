<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.study</groupId>
    <artifactId>study</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>study-report</artifactId>
  <description>Statistics, and the report in each of its formats.</description>

  <dependencies>
    <dependency>
      <groupId>dev.study</groupId>
      <artifactId>study-core</artifactId>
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
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-statistics-distribution</artifactId>
      <version>1.2</version>
    </dependency>
    <dependency>
      <groupId>com.samskivert</groupId>
      <artifactId>jmustache</artifactId>
      <version>1.16</version>
    </dependency>
    <dependency>
      <groupId>dev.study</groupId>
      <artifactId>study-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
