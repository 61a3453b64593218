-- The keys and values of the label set :id. A key with a list of values comes once for each.
SELECT label.key, item.value
FROM label_sets s, json_each(s.labels) label,
     json_each(iif(label.type = 'array', label.value, json_array(label.value))) item
WHERE s.id = :id;
