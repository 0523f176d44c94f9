"""The row engine that the scan and the indexed core share: rows in, the vote out."""
