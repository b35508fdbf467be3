program joc14;
var
  grid, old: array[0..51, 0..51] of char;
  n, letters, i, r, c, around: longint;
  over: boolean;
begin
  assign(input, 'joc14.in'); reset(input);
  assign(output, 'joc14.out'); rewrite(output);
  fillchar(grid, sizeof(grid), '.');
  read(n, letters);
  for i := 1 to letters do
  begin
    read(r, c);
    grid[r, c] := 'o';
  end;
  over := false;
  repeat
    old := grid;
    for r := 1 to n do
    begin
      for c := 1 to n do
      begin
        write(old[r, c]);
        around := ord(old[r - 1, c] <> '.') + ord(old[r + 1, c] <> '.')
          + ord(old[r, c - 1] <> '.') + ord(old[r, c + 1] <> '.');
        case old[r, c] of
          '.': if around = 1 then grid[r, c] := 'o';
          '*': grid[r, c] := '.';
          'o': begin
            grid[r, c] := '*';
            if (r = 1) or (r = n) or (c = 1) or (c = n) then over := true;
          end;
        end;
      end;
      writeln;
    end;
    if not over then writeln;
  until over;
  close(output);
end.
