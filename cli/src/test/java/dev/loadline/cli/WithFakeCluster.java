package dev.loadline.cli;

/** Gives each test a cluster of its own. */
abstract class WithFakeCluster {
    final FakeCluster cluster = new FakeCluster();
}
