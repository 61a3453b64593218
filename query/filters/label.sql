-- --label: keeps the samples whose label :key is :value, or is a list that holds it.
DELETE FROM kept_samples
WHERE coalesce(label_set_id, 0) NOT IN (
  SELECT label_sets.id FROM label_sets CROSS JOIN json_each(labels) label
  WHERE label_sets.id IN (SELECT label_set_id FROM kept_samples) AND label.key = :key
    AND iif(label.type = 'array', :value IN (SELECT CAST(value AS TEXT) FROM json_each(label.value)),
            :value = CAST(label.value AS TEXT)));
