<?xml version="1.0" encoding="UTF-8"?>
<!-- Names what the conformance suite compiles and runs with. Each profile is one class path; nothing is built here. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>koinlint</groupId>
  <artifactId>conformance</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <properties>
    <kotlin.version>2.3.20</kotlin.version>
    <plugin.version>1.1.0</plugin.version>
    <!-- The suite sets koin.version for each release that it runs. -->
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.jetbrains.kotlin</groupId>
        <artifactId>kotlin-stdlib</artifactId>
        <version>${kotlin.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>compiler</id>
      <dependencies>
        <dependency>
          <groupId>org.jetbrains.kotlin</groupId>
          <artifactId>kotlin-compiler-embeddable</artifactId>
          <version>${kotlin.version}</version>
        </dependency>
      </dependencies>
    </profile>

    <profile>
      <id>plugin</id>
      <dependencies>
        <dependency>
          <groupId>io.insert-koin</groupId>
          <artifactId>koin-compiler-plugin</artifactId>
          <version>${plugin.version}</version>
          <exclusions>
            <exclusion>
              <groupId>org.jetbrains.kotlin</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>

    <profile>
      <id>koin</id>
      <dependencies>
        <dependency>
          <groupId>io.insert-koin</groupId>
          <artifactId>koin-core-jvm</artifactId>
          <version>${koin.version}</version>
        </dependency>
      </dependencies>
    </profile>

    <!-- What programs use beside the core, on the newest Koin only. koin-test holds verify(). -->
    <profile>
      <id>extras</id>
      <dependencies>
        <dependency>
          <groupId>io.insert-koin</groupId>
          <artifactId>koin-annotations-jvm</artifactId>
          <version>${koin.version}</version>
        </dependency>
        <dependency>
          <groupId>io.insert-koin</groupId>
          <artifactId>koin-test-jvm</artifactId>
          <version>${koin.version}</version>
        </dependency>
        <dependency>
          <groupId>org.jetbrains.kotlin</groupId>
          <artifactId>kotlin-reflect</artifactId>
          <version>${kotlin.version}</version>
        </dependency>
        <dependency>
          <groupId>jakarta.inject</groupId>
          <artifactId>jakarta.inject-api</artifactId>
          <version>2.0.1</version>
        </dependency>
        <dependency>
          <groupId>javax.inject</groupId>
          <artifactId>javax.inject</artifactId>
          <version>1</version>
        </dependency>
      </dependencies>
    </profile>

    <profile>
      <id>linter</id>
      <dependencies>
        <dependency>
          <groupId>com.pinterest.ktlint</groupId>
          <artifactId>ktlint-cli</artifactId>
          <version>1.8.0</version>
          <classifier>all</classifier>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
