<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.study</groupId>
    <artifactId>study</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>study-drivers</artifactId>
  <description>What an arm runs.</description>

  <properties>
    <mcp.version>2.2.0</mcp.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.study</groupId>
      <artifactId>study-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.study</groupId>
      <artifactId>study-process</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.study</groupId>
      <artifactId>study-models</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.study</groupId>
      <artifactId>study-adapter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.modelcontextprotocol.sdk</groupId>
      <artifactId>mcp-core</artifactId>
      <version>${mcp.version}</version>
    </dependency>
    <dependency>
      <groupId>io.modelcontextprotocol.sdk</groupId>
      <artifactId>mcp-json-jackson3</artifactId>
      <version>${mcp.version}</version>
    </dependency>
    <!-- The MCP SDK asks for a release candidate. Named here, the release wins in users' builds too. -->
    <dependency>
      <groupId>io.projectreactor</groupId>
      <artifactId>reactor-core</artifactId>
      <version>3.8.8</version>
    </dependency>
    <dependency>
      <groupId>dev.study</groupId>
      <artifactId>study-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
