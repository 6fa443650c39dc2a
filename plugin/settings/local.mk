PLUGIN_RULES += plugin/settings.rules
