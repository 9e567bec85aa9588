"""Arrays in, arrays out: no files, no dataframes, no genome coordinates."""
