-- The self cost of the changed functions on :side by line; line 0 has what is on no line.
WITH seeds AS MATERIALIZED (SELECT * FROM blame_costs WHERE side = :side AND item IN (SELECT item FROM blame_seeds)),
lines AS MATERIALIZED (SELECT * FROM scope_lines WHERE line NOT NULL AND self <> 0)
SELECT item, side, l.file, l.line, l.self FROM lines l JOIN seeds USING (function_id)
UNION ALL
SELECT item, side, file, 0, self - (SELECT total(self) FROM lines WHERE function_id = s.function_id) FROM seeds s;
