//! The leaper drivers around bare functions in the forms that golfers write.

use crate::program::{LEAPER, printed, root, run};
use std::process::Command;
use std::{env, fs};

/// Each form holds `CELL` where the symbol at row `y` and column `x` belongs.
fn assert_forms_work(interpreter: &str, driver: &str, cell: &str, forms: &[&str]) {
    if Command::new(interpreter).arg("--version").output().is_err() {
        assert!(env::var_os("CI").is_none(), "{interpreter} is not installed");
        eprintln!("skipped: {interpreter} is not installed");
        return;
    }
    let template = fs::read_to_string(root().join("testdata/leaper/drivers").join(driver)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join(driver);
    let run_answer = |answer: &str, input: &str| {
        // Ruby would interpolate after a bare `#`.
        let literal = serde_json::to_string(answer).unwrap().replace('#', "\\u0023");
        fs::write(&program, template.replace("{{answer_string}}", &literal)).unwrap();
        run(Command::new(interpreter).arg(&program), input)
    };

    for (form, input) in forms.iter().zip(["1,2,N\n", "0,3,O", "2,2,A\r\n"].iter().cycle()) {
        let picture = printed(run_answer(&form.replace("CELL", cell), input));
        assert_eq!(picture.trim_end(), LEAPER.solve(input).trim_end(), "{form}");
    }
    let no_function = run_answer("x=1", "1,2,N");
    assert!(!no_function.status.success());
    assert!(String::from_utf8_lossy(&no_function.stderr).contains("the answer has no function"));
}

#[test]
fn python() {
    assert_forms_work(
        "python3",
        "driver.py",
        "[X,'.o'[{x*x,y*y}=={a*a,b*b}]][x|y!=0]",
        &[
            "lambda a,b,X:[[CELL for x in range(-b,b+1)]for y in range(-b,b+1)]",
            "R=range\nf=lambda a,b,X:'\\n'.join(''.join(CELL for x in R(-b,b+1))for y in R(-b,b+1))\n",
            "lambda a,b,X:(''.join(CELL for x in r(b))for y in r(b))\nr=lambda b:range(-b,b+1)\nfrom re import*",
            "def f(a,b,X):\r\n r=range(-b,b+1)\r\n for y in r:print(*[CELL for x in r],sep='')\r\n",
            "lambda a,b,X:map(print,[''.join(CELL for x in range(-b,b+1))for y in range(-b,b+1)])",
            "main=lambda a,b,X,y=None:main(a,b,X,-b)if y is None else[[CELL for x in range(-b,b+1)]]+main(a,b,X,y+1)if y<=b else[]",
        ],
    );
}

#[test]
fn javascript() {
    assert_forms_work(
        "node",
        "driver.js",
        "(x|y?x*x+y*y-a*a-b*b|(x*y)**2-(a*b)**2?'.':'o':X)",
        &[
            "(a,b,X)=>(result=[...Array(b-~b)].map((_,i)=>i-b)).map(y=>result.map(x=>CELL))",
            "f=(a,b,X,x=-b,y=x)=>y>b?'':x>b?`\n`+f(a,b,X,-b,y+1):CELL+f(a,b,X,x+1,y)",
            "g=(u,v,w)=>u+v;a=>b=>X=>{write='';for(y=~b;y++<b;write=g(write,'\\n'))for(x=~b;x++<b;)write+=CELL;return write}",
            "a=>b=>g=(X,x=-b,y=x)=>y>b?'':x>b?'\\n'+g(X,-b,y+1):CELL+g(X,x+1,y)",
            "function f(a,b,X){for(y=~b;y++<b;p(printed))for(printed='',x=~b;x++<b;)printed+=CELL}function p(s){console.log(s)}",
            "function(a,b,X){with(r=[])for(y=~b;y++<b;push(s))for(s='',x=~b;x++<b;)s+=CELL;return r};\r\n",
            "const load=(a,b,X)=>{for(y=~b;y++<b;console.log(s))for(s='',x=~b;x++<b;)s+=CELL;return s} // done",
        ],
    );
}

#[test]
fn ruby() {
    assert_forms_work(
        "ruby",
        "driver.rb",
        "(x|y==0?c:[x.abs,y.abs].sort==[a,b]??o:?.)",
        &[
            "->a,b,c{(r=-b..b).map{|y|r.map{|x|CELL}}}",
            "f=->a,b,c{(-b..b).map{|y|(-b..b).map{|x|\"#{CELL}\"}*''}*$/}\nr=->b{b}",
            "def f a,b,c\r\nr(b).each{|y|puts r(b).map{|x|CELL}*''}end\r\ndef r(b)=-b..b\r\n",
            "->a{->b{->c{(-b).upto(b){|y|(-b).upto(b){|x|$><<CELL};puts}}}}",
            "F=proc{|a,b,c|(-b..b).map{|y|s=(-b..b).map{|x|CELL}.join;puts s;s}}",
        ],
    );
}
