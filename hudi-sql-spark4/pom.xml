<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.hudisql</groupId>
    <artifactId>hudi-sql-spark</artifactId>
    <version>0.1.0</version>
    <relativePath>../hudi-sql-spark</relativePath>
  </parent>

  <artifactId>hudi-sql-spark4</artifactId>
  <description>The extension for Spark 4.0, as the one jar that users add.</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <!-- Spark 4's. It cannot load a parser that 4.9 generated, so this module generates its own. -->
    <antlr.version>4.13.1</antlr.version>
    <parser.dir>${project.basedir}/../hudi-sql-parser</parser.dir>
    <hudisql.types>one</hudisql.types>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hudisql</groupId>
      <artifactId>hudi-sql-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hudi</groupId>
      <artifactId>hudi-java-client</artifactId>
      <version>${spark4.hudi.version}</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.antlr</groupId>
      <artifactId>antlr4-runtime</artifactId>
      <version>${antlr.version}</version>
    </dependency>

    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark4.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-hive_2.13</artifactId>
      <version>${spark4.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hudi</groupId>
      <artifactId>hudi-spark4.0-bundle_2.13</artifactId>
    </dependency>

    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.4.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.antlr</groupId>
        <artifactId>antlr4-maven-plugin</artifactId>
        <configuration>
          <sourceDirectory>${parser.dir}/src/main/antlr4</sourceDirectory>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>parser-source</id>
            <goals>
              <goal>add-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>${parser.dir}/src/main/java</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <!-- The shared source is analysed where Spark 3.5 compiles it. -->
        <executions>
          <execution>
            <id>analyse-main</id>
            <configuration>
              <compileSourceRoots>${project.build.sourceDirectory}</compileSourceRoots>
              <testRelease>17</testRelease>
            </configuration>
          </execution>
          <execution>
            <id>analyse-tests</id>
            <configuration>
              <compileSourceRoots>${project.build.testSourceDirectory}</compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>long</id>
      <properties>
        <hudisql.types>both</hudisql.types>
      </properties>
    </profile>
  </profiles>
</project>
