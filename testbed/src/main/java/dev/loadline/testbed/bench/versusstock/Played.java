package dev.loadline.testbed.bench.versusstock;

/** One case: hints against the stock scheduler, and the stock scheduler against itself, which shows what its ties alone do. */
record Played(CaseResult hints, CaseResult control) {}
