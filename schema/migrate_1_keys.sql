-- Version 1 left some names mangled: long ones, those with the extra underscore of macOS, and those before an @.
UPDATE functions SET masked_name = nullif(key_of(name), name)
WHERE (name GLOB '_[ZR]*' OR name GLOB '__[ZR]*') AND key <> key_of(name);
