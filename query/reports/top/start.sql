-- Before each grouping. The totals of files, modules and lines come from paths, which are estimates if :is_folded.
DROP VIEW IF EXISTS temp.scope_groups;
DROP TABLE IF EXISTS temp.groups_kind;
CREATE TEMP TABLE groups_kind AS SELECT iif(:is_folded, 'estimate', 'exact') AS kind;
