package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in, out := bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout)
	defer out.Flush()
	var n, m int
	fmt.Fscanln(in, &n, &m)
	stride := m + 2
	cell := make([]byte, (n+2)*stride)
	for y := 1; y <= n; y++ {
		row, _ := in.ReadString('\n')
		copy(cell[y*stride+1:], row[:m])
	}
	steps := [4]int{-stride, -1, 1, stride}
	region, size := make([]int, len(cell)), []int{0}
	for start := range cell {
		if cell[start] != '0' || region[start] != 0 {
			continue
		}
		region[start] = len(size)
		found := []int{start}
		for i := 0; i < len(found); i++ {
			for _, step := range steps {
				if to := found[i] + step; cell[to] == '0' && region[to] == 0 {
					region[to] = len(size)
					found = append(found, to)
				}
			}
		}
		size = append(size, len(found))
	}
	for y := 1; y <= n; y++ {
		for at := y*stride + 1; at <= y*stride+m; at++ {
			count := 0
			if cell[at] == '1' {
				count = 1
				for i, step := range steps {
					fresh := true
					for _, earlier := range steps[:i] {
						fresh = fresh && region[at+earlier] != region[at+step]
					}
					if fresh {
						count += size[region[at+step]]
					}
				}
			}
			out.WriteByte(byte('0' + count%10))
		}
		out.WriteByte('\n')
	}
}
