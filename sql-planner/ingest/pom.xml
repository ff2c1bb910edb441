<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.anabranch</groupId>
    <artifactId>anabranch-sql-planner</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>anabranch-sql-ingest</artifactId>
  <name>Anabranch ingest</name>
  <description>Loads, syncs and exports: files, databases and topics.</description>

  <dependencies>
    <dependency>
      <groupId>dev.anabranch</groupId>
      <artifactId>anabranch-storage-base</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.anabranch</groupId>
      <artifactId>anabranch-storage-catalog</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.anabranch</groupId>
      <artifactId>anabranch-storage-table</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.anabranch</groupId>
      <artifactId>anabranch-exec-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.anabranch</groupId>
      <artifactId>anabranch-sql-compiler</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.anabranch</groupId>
      <artifactId>anabranch-sql-database</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-lang3</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-api</artifactId>
    </dependency>
  </dependencies>
</project>
