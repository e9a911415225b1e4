"""Text tables: from lines to columns, from columns to dates and keys, and from those to series."""
