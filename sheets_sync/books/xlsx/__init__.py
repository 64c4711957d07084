"""A campaign kept in an .xlsx or .xlsm file."""
