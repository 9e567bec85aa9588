"""What differs between maps: diff, cohort, events and match."""
