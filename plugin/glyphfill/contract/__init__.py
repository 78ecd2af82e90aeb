"""All that the plugin and the daemon both know."""
