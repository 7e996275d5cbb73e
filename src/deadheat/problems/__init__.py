"""Problems: how instances are read, generated and evaluated."""
