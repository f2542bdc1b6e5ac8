<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loadline</groupId>
    <artifactId>loadline</artifactId>
    <version>${revision}</version>
  </parent>
  <artifactId>images</artifactId>
  <packaging>pom</packaging>
  <description>Container images, built with Jib: tars in images/target, or pushed if image.registry is given</description>

  <modules>
    <module>agent</module>
    <module>operator</module>
  </modules>

  <properties>
    <!-- Any base with java on its PATH will do; command monitors also need sh and setsid. -->
    <image.base>eclipse-temurin:17.0.20_8-jre-noble</image.base>
    <image.registry>localhost</image.registry>
    <image.tag>${project.version}</image.tag>
    <image.platforms>linux/amd64</image.platforms>
    <image.dir>${checkout}/images/target</image.dir>
    <image.goal>buildTar</image.goal>
    <jib.from.platforms>${image.platforms}</jib.from.platforms>
    <checkout>${maven.multiModuleProjectDirectory}</checkout>
  </properties>

  <dependencies>
    <!-- Jib would add every compile dependency to the image. -->
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>${checkout}</directory>
        <includes>
          <include>LICENSE</include>
        </includes>
      </resource>
    </resources>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>com.google.cloud.tools</groupId>
          <artifactId>jib-maven-plugin</artifactId>
          <version>3.5.2</version>
          <configuration>
            <from>
              <image>${image.base}</image>
            </from>
            <to>
              <image>${image.registry}/${project.artifactId}:${image.tag}</image>
            </to>
            <container>
              <user>65532:65532</user>
              <labels>
                <org.opencontainers.image.title>${project.artifactId}</org.opencontainers.image.title>
                <org.opencontainers.image.version>${project.version}</org.opencontainers.image.version>
                <org.opencontainers.image.licenses>Apache-2.0</org.opencontainers.image.licenses>
              </labels>
            </container>
            <outputPaths>
              <tar>${image.dir}/${project.artifactId}.tar</tar>
            </outputPaths>
          </configuration>
          <executions>
            <execution>
              <phase>package</phase>
              <goals>
                <goal>${image.goal}</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- A tar holds one platform: the builder's, which is what a local cluster runs. -->
    <profile>
      <id>arm</id>
      <activation>
        <os>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <image.platforms>linux/arm64</image.platforms>
      </properties>
    </profile>
    <profile>
      <id>push</id>
      <activation>
        <property>
          <name>image.registry</name>
        </property>
      </activation>
      <properties>
        <image.goal>build</image.goal>
        <image.platforms>linux/amd64,linux/arm64</image.platforms>
      </properties>
    </profile>
  </profiles>
</project>
