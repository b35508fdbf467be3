// Does as the word in its input says; see tests/cli/languages.rs.
package main

import (
	"bufio"
	"container/heap"
	"fmt"
	"io"
	"math/big"
	"os"
	"runtime/debug"
	"sort"
)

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
