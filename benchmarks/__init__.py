"""Benchmarks: meetsum beside its peers, on real clips and simulated meetings."""
