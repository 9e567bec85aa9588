"""What a structural variant does to domains, and rearranged maps."""
