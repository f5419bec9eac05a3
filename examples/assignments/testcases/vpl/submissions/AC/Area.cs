using System;

class Area {
    static void Main() {
        var sides = Console.ReadLine().Trim().Split();
        Console.WriteLine("The area is " + int.Parse(sides[0]) * int.Parse(sides[1]));
    }
}
