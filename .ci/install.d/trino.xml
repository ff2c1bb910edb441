<?xml version="1.0" encoding="UTF-8"?>
<!-- Only lists jars: trino.sh copies them to where the tests start Trino from. -->
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.anabranch</groupId>
  <artifactId>trino-for-tests</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <!-- The versions that Trino is built with. They also pin gRPC, which it asks for by a range. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.trino</groupId>
        <artifactId>trino-root</artifactId>
        <version>483</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>io.trino</groupId>
      <artifactId>trino-main</artifactId>
    </dependency>
    <dependency>
      <groupId>io.trino</groupId>
      <artifactId>trino-iceberg</artifactId>
    </dependency>
    <!-- Hadoop's file system is the one that opens a folder's paths, which have no scheme. -->
    <dependency>
      <groupId>io.trino</groupId>
      <artifactId>trino-hdfs</artifactId>
    </dependency>
  </dependencies>
</project>
