<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.anabranch</groupId>
    <artifactId>anabranch-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>anabranch-bundles</artifactId>
  <name>Anabranch bundled jars</name>
  <description>Builds anabranch-all.jar and anabranch-spark.jar, beside anabranch.jar.</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.anabranch</groupId>
      <artifactId>anabranch-jdbc-driver</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.anabranch</groupId>
      <artifactId>anabranch-storage-hdfs</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.anabranch</groupId>
      <artifactId>anabranch-storage-hive</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.anabranch</groupId>
      <artifactId>anabranch-storage-cdc</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.anabranch</groupId>
      <artifactId>anabranch-storage-kafka</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>collect-licences</id>
            <phase>prepare-package</phase>
          </execution>
          <execution>
            <id>list-libraries</id>
            <phase>prepare-package</phase>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <id>with-hadoop</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.basedir}/../target/anabranch-all.jar</outputFile>
              <filters combine.children="append">
                <filter>
                  <!-- This module has the licences of all libraries. -->
                  <artifact>dev.anabranch:anabranch-jdbc-driver</artifact>
                  <excludes>
                    <exclude>META-INF/third-party/**</exclude>
                  </excludes>
                </filter>
              </filters>
            </configuration>
          </execution>
          <execution>
            <!-- The Iceberg catalog alone. Spark brings Iceberg, Hadoop and SLF4J. -->
            <id>for-spark</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.basedir}/../target/anabranch-spark.jar</outputFile>
              <artifactSet>
                <includes>
                  <include>dev.anabranch:anabranch-bundles</include>
                  <include>dev.anabranch:anabranch-storage-base</include>
                  <include>dev.anabranch:anabranch-storage-catalog</include>
                  <include>dev.anabranch:anabranch-storage-hdfs</include>
                  <include>dev.anabranch:anabranch-storage-s3</include>
                  <include>dev.anabranch:anabranch-storage-serving</include>
                  <include>com.fasterxml.jackson.core:*</include>
                  <include>com.github.ben-manes.caffeine:*</include>
                  <include>org.apache.commons:commons-lang3</include>
                  <include>org.apache.commons:commons-text</include>
                  <include>org.reactivestreams:*</include>
                  <include>software.amazon.*:*</include>
                </includes>
              </artifactSet>
              <filters combine.children="append">
                <filter>
                  <artifact>dev.anabranch:anabranch-bundles</artifact>
                  <includes>
                    <include>META-INF/third-party/caffeine-*/**</include>
                    <include>META-INF/third-party/commons-lang3-*/**</include>
                    <include>META-INF/third-party/commons-text-*/**</include>
                    <include>META-INF/third-party/eventstream-*/**</include>
                    <include>META-INF/third-party/jackson-*/**</include>
                    <include>META-INF/third-party/reactive-streams-*/**</include>
                    <include>META-INF/third-party/sdk-core-*/**</include>
                    <include>META-INF/third-party/third-party-jackson-*/**</include>
                  </includes>
                </filter>
              </filters>
              <relocations combine.self="override">
                <relocation>
                  <pattern>com.fasterxml</pattern>
                  <shadedPattern>dev.anabranch.shaded.com.fasterxml</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.github.benmanes</pattern>
                  <shadedPattern>dev.anabranch.shaded.com.github.benmanes</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons</pattern>
                  <shadedPattern>dev.anabranch.shaded.org.apache.commons</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.reactivestreams</pattern>
                  <shadedPattern>dev.anabranch.shaded.org.reactivestreams</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>software.amazon</pattern>
                  <shadedPattern>dev.anabranch.shaded.software.amazon</shadedPattern>
                </relocation>
              </relocations>
              <transformers combine.self="override">
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>META-INF/LICENSE</resource>
                  <file>${maven.multiModuleProjectDirectory}/LICENSE</file>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>META-INF/NOTICE</resource>
                  <file>${maven.multiModuleProjectDirectory}/NOTICE</file>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
