PLUGIN_RULES += plugin/constants.rules
