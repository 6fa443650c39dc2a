PLUGIN_RULES += plugin/registers.rules
