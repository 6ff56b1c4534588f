"""What every job runs with: its options, budget, progress, cores and files."""
