"""From stored runs to the tables and the record that the report and `deadheat.load` show."""
