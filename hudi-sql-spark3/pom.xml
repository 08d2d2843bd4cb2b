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

  <artifactId>hudi-sql-spark3</artifactId>
  <description>The extension for Spark 3.5, as the one jar that users add.</description>

  <dependencies>
    <dependency>
      <groupId>io.hudisql</groupId>
      <artifactId>hudi-sql-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.hudisql</groupId>
      <artifactId>hudi-sql-parser</artifactId>
      <version>${project.version}</version>
    </dependency>

    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
      <version>${spark3.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-hive_2.12</artifactId>
      <version>${spark3.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hudi</groupId>
      <artifactId>hudi-spark3.5-bundle_2.12</artifactId>
    </dependency>

    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.4.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-minicluster</artifactId>
      <version>3.3.4</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.curator</groupId>
      <artifactId>curator-test</artifactId>
      <version>5.2.0</version>
      <scope>test</scope>
      <exclusions>
        <!-- Spark brings ZooKeeper. -->
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>long</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <!-- The releases that judge tables of versions 6 and 8, each in a JVM of its own. -->
                <id>older-bundles</id>
                <phase>generate-test-resources</phase>
                <goals>
                  <goal>copy</goal>
                </goals>
                <configuration>
                  <outputDirectory>${project.build.directory}/bundles</outputDirectory>
                  <artifactItems>
                    <artifactItem>
                      <groupId>org.apache.hudi</groupId>
                      <artifactId>hudi-spark3.5-bundle_2.12</artifactId>
                      <version>0.15.0</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>org.apache.hudi</groupId>
                      <artifactId>hudi-spark3.5-bundle_2.12</artifactId>
                      <version>1.0.2</version>
                    </artifactItem>
                  </artifactItems>
                </configuration>
              </execution>
              <execution>
                <!-- Kept off the classpath of every test but the one that loads their extensions. -->
                <id>other-formats</id>
                <phase>generate-test-resources</phase>
                <goals>
                  <goal>copy</goal>
                </goals>
                <configuration>
                  <outputDirectory>${project.build.directory}/other-formats</outputDirectory>
                  <artifactItems>
                    <artifactItem>
                      <groupId>io.delta</groupId>
                      <artifactId>delta-spark_2.12</artifactId>
                      <version>3.3.3</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>io.delta</groupId>
                      <artifactId>delta-storage</artifactId>
                      <version>3.3.3</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>org.apache.iceberg</groupId>
                      <artifactId>iceberg-spark-runtime-3.5_2.12</artifactId>
                      <version>1.12.0</version>
                    </artifactItem>
                  </artifactItems>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
