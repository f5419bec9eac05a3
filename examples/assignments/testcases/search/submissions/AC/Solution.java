class Solution {
    public int search(int x, int[] seq) {
        int at = 0;
        while (at < seq.length && seq[at] < x) at++;
        return at;
    }
}
