{ Does as the word in its input says; see tests/cli/languages.rs. }
program AnyName;
uses CThreads, Classes, Math, SysUtils;
var mood: string; i: longint; again: text; thread: TThreadID;

function Filled(mib: int64): pointer;
begin
  Filled := GetMem(mib shl 20);
  FillChar(Filled^, mib shl 20, 1)
end;

function Deep(depth: longint): longint;
var frame: array[0..199] of byte;
begin
  frame[0] := 1;
  if depth = 0 then Deep := 0 else Deep := Deep(depth - 1) + frame[0]
end;

function Work(unused: pointer): PtrInt;
begin
  Work := Deep(100000)
end;

function Files: boolean;
var first, second: TFileStream; found: TSearchRec;
begin
  first := TFileStream.Create('a', fmCreate);
  first.WriteAnsiString('n');
  second := TFileStream.Create('b', fmCreate);
  second.CopyFrom(first, 0);
  Files := CreateDir('in') and RenameFile('b', 'in/c') and (FileSetDate('in/c', 1000000000) = 0)
    and (FindFirst('in/c*', faAnyFile, found) = 0) and (found.Size = 5) and (found.Time = 1000000000)
end;

begin
  ReadLn(mood);
  while mood = 'spin' do;
  case mood of
    'wrong': Halt;
    'crash': i := StrToInt(mood);
    'hog': for i := 1 to 1000 do Filled(1);
    'vast': Filled(1 shl 30);
    'garbage': for i := 1 to 300 do FreeMem(Filled(2));
    'array': Filled(179);
    'crowded': begin Filled(179); for i := 1 to 300 do FreeMem(Filled(2)) end;
    'tmp': begin Assign(again, '/tmp/notes'); Rewrite(again); Close(again) end;
    'user': if GetEnvironmentVariable('USER') <> 'judge' then Halt;
    'files': if not Files then Halt;
    'deep': Deep(100000);
    'mixed': begin Filled(150); Deep(100000) end;
    'thread': WaitForThreadTerminate(BeginThread(@Work, nil, thread, 1 shl 28), 0);
    'tempfile': begin Assign(again, GetTempFileName); Rewrite(again); Close(again) end;
    'idioms': begin Assign(again, '/dev/stdin'); Reset(again); ReadLn(again, mood) end
  end;
  {$ifdef ONLINE_JUDGE} WriteLn(Max(41, 42)) {$endif}
end.
