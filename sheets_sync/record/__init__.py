"""The Record: every closing and every change of mind, only ever added to."""
