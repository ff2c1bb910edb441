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
  <artifactId>anabranch-sqllogic-migrations</artifactId>
  <name>Anabranch migration tests</name>
  <description>Flyway and Liquibase, on one class path with anabranch.jar.</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <mdep.analyze.skip>true</mdep.analyze.skip>
  </properties>

  <dependencies>
    <!-- Only puts this module after the jar in the build. -->
    <dependency>
      <groupId>dev.anabranch</groupId>
      <artifactId>anabranch-jdbc-driver</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.flywaydb</groupId>
      <artifactId>flyway-core</artifactId>
      <version>${flyway.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.liquibase</groupId>
      <artifactId>liquibase-core</artifactId>
      <version>${liquibase.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <version>7.1.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- Every test here has the tag "servers", so other builds need not start a JVM to find none. -->
      <id>servers</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <argLine>-Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseParallelGC -Dliquibase.analytics.enabled=false</argLine>
              <environmentVariables>
                <REDGATE_DISABLE_TELEMETRY>true</REDGATE_DISABLE_TELEMETRY>
              </environmentVariables>
              <redirectTestOutputToFile>true</redirectTestOutputToFile>
              <classpathDependencyExcludes>dev.anabranch:anabranch-jdbc-driver</classpathDependencyExcludes>
              <additionalClasspathElements>${project.basedir}/../../jdbc-driver/target/anabranch.jar</additionalClasspathElements>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>integration-test</goal>
                  <goal>verify</goal>
                </goals>
              </execution>
              <execution>
                <!-- The plug-ins extend the tools' internal classes, which a major release may change. -->
                <id>next-majors</id>
                <goals>
                  <goal>integration-test</goal>
                </goals>
                <configuration>
                  <reportNameSuffix>next-majors</reportNameSuffix>
                  <classpathDependencyExcludes>dev.anabranch:anabranch-jdbc-driver,org.flywaydb:flyway-core,org.liquibase:liquibase-core</classpathDependencyExcludes>
                  <additionalClasspathDependencies>
                    <dependency>
                      <groupId>org.flywaydb</groupId>
                      <artifactId>flyway-core</artifactId>
                      <version>12.11.0</version>
                    </dependency>
                    <dependency>
                      <groupId>org.liquibase</groupId>
                      <artifactId>liquibase-core</artifactId>
                      <version>5.0.1</version>
                    </dependency>
                  </additionalClasspathDependencies>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
