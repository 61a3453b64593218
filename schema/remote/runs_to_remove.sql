-- The stored runs whose edits say that they are removed: how many, and their ids.
SELECT count(*), json_group_array(id) FROM edited_runs e CROSS JOIN main.runs USING (uid)
WHERE EXISTS (SELECT 1 FROM removed_runs WHERE uid = e.uid);
