<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.hudisql</groupId>
    <artifactId>hudi-sql-line</artifactId>
    <version>0.1.0</version>
    <relativePath>../build/line</relativePath>
  </parent>

  <artifactId>hudi-sql-spark2</artifactId>
  <description>The extension for Spark 2.4 and Hudi 0.11, as the one jar that users add.</description>

  <properties>
    <hudisql.types>one</hudisql.types>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hudisql</groupId>
      <artifactId>hudi-sql-parser</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
      <version>${caffeine.version}</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>

    <!-- Before Spark, so that its ASM is found first. -->
    <dependency>
      <groupId>io.hudisql</groupId>
      <artifactId>hudi-sql-spark2-asm</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.11</artifactId>
      <version>${spark2.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- Stock Hudi's SQL names Hive's formats. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-hive_2.11</artifactId>
      <version>${spark2.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hudi</groupId>
      <artifactId>hudi-spark-bundle_2.11</artifactId>
    </dependency>

    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.4.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testResources>
      <testResource>
        <directory>src/test/resources</directory>
      </testResource>
      <testResource>
        <directory>${root.dir}/hudi-sql-conformance/src/test/resources</directory>
      </testResource>
    </testResources>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <executions>
          <execution>
            <!-- Compiled again, for this line's Scala, Hadoop and Hudi. -->
            <id>shared-source</id>
            <goals>
              <goal>add-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>${root.dir}/hudi-sql-table/src/main/java</source>
                <source>${root.dir}/hudi-sql-planner/src/main/java</source>
              </sources>
            </configuration>
          </execution>
          <execution>
            <id>shared-tests</id>
            <configuration>
              <sources>
                <source>${root.dir}/hudi-sql-conformance/src/test/java</source>
              </sources>
            </configuration>
          </execution>
          <execution>
            <id>packed-source</id>
            <configuration>
              <sources>
                <source>${root.dir}/hudi-sql-parser/src/main/java</source>
                <source>${root.dir}/hudi-sql-parser/src/main/antlr4</source>
                <source>${root.dir}/hudi-sql-relocation/src/main/java</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- Spark 2.4 has no launcher that opens the JDK, so child JVMs copy these. -->
          <argLine>"@${conf.dir}/spark-jvm.args"</argLine>
          <excludedGroups>${skipped.tags}</excludedGroups>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <log4j.configuration>${project.baseUri}../conf/log4j.properties</log4j.configuration>
          </systemPropertyVariables>
        </configuration>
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
