import { session } from "../engine/engine.js";
import { WORKLOADS } from "../bench/workloads.mjs";
for (const name of ["aws-vpc","null-label"]) {
const { files } = WORKLOADS.find((w:any)=>w.name==name).make();
let c=process.cpuUsage(); await session.analyze({files,args:["plan"]}); c=process.cpuUsage();await session.analyze({files,args:["plan"]}); console.log(name,"analyze cpu ms",process.cpuUsage(c).user/1000);
for (const path of ["m/main.tf","m/outputs.tf"]) {
const text=files[path]; let n=0,nul=[],notes=new Map(); c=process.cpuUsage();
for (let start=0;start<text.length;start+=Math.ceil(text.length/200)) { if(!/\S/.test(text[start])) continue;
 const r=await session.ask(["inspect.at",{path,start,wish:{take:5,merge:true}}]); n++;
 const line=text.slice(text.lastIndexOf("\n",start)+1,text.indexOf("\n",start));
 if(!r){ if(!/^\s*(#|resource|output|locals|\}|data)/.test(line)) nul.push(line.trim().slice(0,70)); } else for(const x of [...r.notes,...r.rows.flatMap(r=>r.notes)]) {const k=x.message.replace(/`[^`]*`/g,"_").slice(0,90); notes.set(k,(notes.get(k)??0)+1)}
}
console.log(path,n,"cpu ms each",process.cpuUsage(c).user/1000/n,nul,notes); c=process.cpuUsage(); console.log("inline",(await session.ask(["inspect.inline",{path}])).length,process.cpuUsage(c).user/1000);
}}
