{ Does as the word in its input says; see tests/cli/languages.rs. }
program AnyName;
uses CThreads, Math, SysUtils;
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
    'deep': Deep(100000);
    'mixed': begin Filled(150); Deep(100000) end;
    'thread': WaitForThreadTerminate(BeginThread(@Work, nil, thread, 1 shl 28), 0);
    'tempfile': begin Assign(again, GetTempFileName); Rewrite(again); Close(again) end;
    'idioms': begin Assign(again, '/dev/stdin'); Reset(again); ReadLn(again, mood) end
  end;
  {$ifdef ONLINE_JUDGE} WriteLn(Max(41, 42)) {$endif}
end.
