-- Every function, since a search must also find those whose frames are too narrow to draw. Of one that has no total,
-- it is only known that it lies from its self cost to all that is :kept.
SELECT function_id, function, key, file, module, self, coalesce(total, :kept), coalesce(total_min, self), total_kind,
       coalesce((SELECT leader_id FROM series_aliases a WHERE :has_base AND (series, a.function_id) = (1, +f.function_id)), function_id)
FROM scope_flat f ORDER BY function_id;
