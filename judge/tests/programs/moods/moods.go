// Does as the word in its input says; see tests/cli/languages.rs.
package main

import (
	"bufio"
	"container/heap"
	"fmt"
	"io"
	"math/big"
	"os"
	"os/user"
	"runtime"
	"runtime/debug"
	"sort"
)

type node struct {
	next *node
	_    [7]int
}

var kept [][]byte
var _ heap.Interface

func filled(mib int) []byte {
	bytes := make([]byte, mib<<20)
	for i := 0; i < len(bytes); i += 4096 {
		bytes[i] = 1
	}
	return bytes
}

func deep(depth int) int {
	if depth == 0 {
		return 0
	}
	return 1 + deep(depth-1)
}

func garbage() {
	for i := 0; i < 600; i++ {
		kept = [][]byte{filled(1)}
	}
}

func must(failure error) {
	if failure != nil {
		panic(failure)
	}
}

func main() {
	in, out := bufio.NewReaderSize(os.Stdin, 1<<20), bufio.NewWriter(os.Stdout)
	defer out.Flush()
	var mood string
	fmt.Fscan(in, &mood)
	switch mood {
	case "wrong":
		return
	case "crash":
		kept[len(mood)] = nil
	case "spin":
		for {
		}
	case "hog":
		for i := 0; i < 1000; i++ {
			kept = append(kept, filled(1))
		}
	case "vast":
		kept = append(kept, filled(1<<25))
	case "garbage":
		garbage()
	case "array":
		kept = append(kept, filled(179))
	case "crowded":
		var held *node
		for i := 0; i < 160<<14; i++ {
			held = &node{next: held}
		}
		for i := 0; i < 200; i++ {
			kept = [][]byte{filled(1)}
		}
		runtime.KeepAlive(held)
	case "tmp":
		must(os.WriteFile("/tmp/notes", nil, 0600))
	case "user":
		if own, _ := user.Current(); own.Username != "judge" {
			return
		}
	case "files":
		must(os.WriteFile("a", []byte("notes"), 0600))
		first, _ := os.Open("a")
		second, _ := os.Create("b")
		io.Copy(second, first)
		must(second.Chmod(0640))
		must(os.Mkdir("in", 0700))
		must(os.Rename("b", "in/c"))
		names, _ := os.ReadDir("in")
		if found, _ := names[0].Info(); found.Size() != 5 || found.Mode() != 0640 {
			return
		}
	case "deep":
		deep(1000000)
	case "mixed":
		deep(1000000)
		garbage()
	case "thread":
		debug.SetMaxStack(1 << 30)
		done := make(chan int)
		go func() { done <- deep(100000) }()
		<-done
	case "bigint":
		if len(new(big.Int).Exp(big.NewInt(10), big.NewInt(5000), nil).String()) != 5001 {
			return
		}
	case "tempfile":
		file, _ := os.CreateTemp("", "notes")
		file.WriteString("42\n")
		file.Seek(0, 0)
		io.Copy(out, file)
		return
	case "idioms":
		again, _ := os.ReadFile("/dev/stdin")
		if string(again) != "idioms\n" || os.Getenv("ONLINE_JUDGE") == "" || !sort.IntsAreSorted(nil) {
			return
		}
	}
	fmt.Fprintln(out, 42)
}
