package week3;

import java.io.*;
import java.util.*;

public class Solution {
    public static void main(String[] args) throws IOException {
        System.setIn(new FileInputStream("input.txt"));
        Scanner in = new Scanner(System.in);
        System.out.println(Math.min(in.nextInt(), in.nextInt()) / 2);
    }
}
