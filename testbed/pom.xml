<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loadline</groupId>
    <artifactId>loadline</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>testbed</artifactId>
  <description>A local cluster, simulated nodes, end-to-end tests and benchmarks</description>

  <dependencies>
    <dependency>
      <groupId>dev.loadline</groupId>
      <artifactId>crds</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loadline</groupId>
      <artifactId>node-agent</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-server-mock</artifactId>
    </dependency>
  </dependencies>
</project>
