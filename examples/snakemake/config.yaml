# The sample sheet, with commas: sample, path and condition, and optionally batch.
samples: samples.csv
# One bin size for all samples, so that their calls can be compared.
resolution: 10kb
# Optional: a BED, GFF or GTF file, to list the genes in changed domains, one row each.
genes:
